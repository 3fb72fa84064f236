"""Steps whose array comes from the program's own allocator, which may do more than `malloc`."""
from arrays import Array, volume
from values import TYPES, scalar


def allocator(step):
    element = scalar(step.choose(*TYPES), True)
    array = Array(step.name("a"), element.name, step.extents, "flat")
    array.parts, kind, count = element, element.name, volume(step.extents).text
    get, put, account = step.name("get"), step.name("put"), step.variable("size_t", "account")
    by_bytes = f"void *{get}(size_t bytes)", f"{count} * sizeof({kind})"
    by_length = f"{kind} *{get}(int length)", count
    checked = ["if (!block) {", 'fprintf(stderr, "no memory\\n");', "exit(1);", "}", "return block;"]
    freeing = ["free(block);"]
    (signature, arguments), is_filled, body, freeing = step.variant({
        "checks": (by_bytes, False, ["void *block = malloc(bytes);", *checked], freeing),
        "counts": (by_bytes, False, [f"{account} += bytes;", "return malloc(bytes);"], [f"{account}++;", *freeing]),
        "clears": (by_bytes, True, ["return memset(malloc(bytes), 0, bytes);"], freeing),
        "calloc": ((f"void *{get}(size_t count, size_t size)", f"{count}, sizeof({kind})"), True,
                   ["void *block = calloc(count, size);", *checked], freeing),
        "length": (by_length, False, [f"return malloc(length * sizeof({kind}));"], freeing),
        "fills": (by_length, True, [f"{kind} *block = malloc(length * sizeof *block);",
                                    "for (int k = 0; k < length; k++)", "    block[k] = k % 5;", "return block;"],
                  freeing),
        "line": ((f"void *{get}(size_t bytes, int line)", f"{by_bytes[1]}, 12"), False,
                 [f"{account} = line;", "return malloc(bytes);"], freeing),
        "aligns": (by_bytes, False, ["void *block;", "return posix_memalign(&block, 64, bytes) ? NULL : block;"],
                   freeing),
        "rounds": (by_bytes, False, ["return aligned_alloc(64, (bytes + 63) / 64 * 64);"], freeing),
        "header": (by_bytes, False, ["size_t *block = malloc(bytes + 16);", "block[0] = bytes;", "return block + 2;"],
                   [f"{account} += ((size_t *)block)[-2];", "free((size_t *)block - 2);"]),
        "keeps": (by_bytes, False, ["static void *spare;", "return spare = realloc(spare, bytes);"], ["(void)block;"])})
    file = step.choose(step.file, *step.program.files)
    step.function(signature, body, file)
    step.function(f"void {put}(void *block)", freeing, file)
    if step.chance(0.8):
        step.kind += "/named"
        step.definitions[step.file] += [f"#pragma hpf allocator {get}", f"#pragma hpf deallocator {put}"]
    shape = [f"#pragma hpf shape {array.name}{''.join(f'[{size.text}]' for size in step.extents)}"]
    lines = [f"{kind} *{array.name} = {get}({arguments});", *shape * (array.rank > 1 or step.chance(0.3)),
             f"#pragma hpf distribute {array.name}{step.program.formats}", *step.fill(array) * (not is_filled)]
    place = step.at(array)
    return [*lines, *step.loop([step.update(place, element.fields[0], place)]), *step.check(array),
            f"{put}({array.name});", *step.show(account)]
