# hpfcc holds MPI's flags as the items of C string arrays.
function(hpf_string_items result)
    list(TRANSFORM ARGN REPLACE "(.+)" "\"\\1\", ")
    list(JOIN ARGN "" items)
    set(${result} "${items}" PARENT_SCOPE)
endfunction()

list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_includes)
separate_arguments(mpi_link_flags UNIX_COMMAND "${MPI_C_LINK_FLAGS}")
hpf_string_items(HPF_MPI_INCLUDES ${mpi_includes})
hpf_string_items(HPF_MPI_LIBRARIES ${mpi_link_flags} ${MPI_C_LIBRARIES})
configure_file(mpi_flags.h.in mpi_flags.h)

add_executable(hpfcc carry.c child.c compile.c dialect.c inputs.c link.c main.c options.c program.c request.c
               scratch.c source.c toolchain.c)
target_include_directories(hpfcc PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hpfcc PRIVATE hpf-command)
