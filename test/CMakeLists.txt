# Registers every test with CTest, under the name FOLDER/NAME: `ctest -R ^runtime/` runs one folder.
find_package(Python3 3.11 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR NOT MPI_C_FOUND)
    message(STATUS "The tests are left out: they need Python 3.11 and MPI")
    return()
endif()

set(hpf_bin ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib)

# Jobs stay on the loopback interface, and a failed one ends without a grace period.
set(hpf_environment OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_odls_base_sigkill_timeout=0
    PRTE_MCA_prte_if_include=lo OMPI_MCA_mpi_yield_when_idle=1 HYDRA_IFACE=lo OMP_WAIT_POLICY=passive
    HPF_LINK_CACHE=${CMAKE_CURRENT_BINARY_DIR}/link-cache)

function(hpf_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    # Jobs of Open MPI share a folder, and one that ends may remove it under one that starts.
    string(MD5 id ${PROJECT_BINARY_DIR}/${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300
                         ENVIRONMENT "${hpf_environment};OMPI_MCA_orte_top_session_dir=/tmp/ompi.${id}")
endfunction()

# runtime/NAME.c is a program that exits with 0. It is run on each layout that it names in a line such as
#     // LAYOUTS: serial openmp:3 mpi:4 hybrid:2x2
function(hpf_add_runtime_test source layout)
    cmake_path(GET source STEM name)
    set(processes 1)
    set(threads 1)
    if(layout MATCHES "^openmp:([0-9]+)$")
        set(threads ${CMAKE_MATCH_1})
    elseif(layout MATCHES "^mpi:([0-9]+)$")
        set(processes ${CMAKE_MATCH_1})
    elseif(layout MATCHES "^hybrid:([0-9]+)x([0-9]+)$")
        set(processes ${CMAKE_MATCH_1})
        set(threads ${CMAKE_MATCH_2})
    elseif(NOT layout STREQUAL "serial")
        message(FATAL_ERROR "${source}: '${layout}' is not a layout")
    endif()
    string(REGEX MATCH "^[a-z]+" mode ${layout})
    set(program test-${name}-${mode})
    if(NOT TARGET ${program})
        add_executable(${program} ${source})
        target_link_libraries(${program} PRIVATE hpf-${mode} m)
        if(mode MATCHES "openmp|hybrid")
            target_link_libraries(${program} PRIVATE OpenMP::OpenMP_C)
        endif()
        if(mode MATCHES "mpi|hybrid")
            target_link_libraries(${program} PRIVATE MPI::MPI_C)
        endif()
    endif()
    hpf_add_test(runtime/${name}/${layout}
                 ${hpf_bin}/hpfrun --no-bind -n ${processes} -t ${threads} $<TARGET_FILE:${program}>)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS runtime/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
    file(STRINGS ${source} lines REGEX "^(//|/\\*| \\*) *LAYOUTS:")
    string(REGEX MATCHALL "[a-z][a-z0-9:]*" layouts "${lines}")
    if(NOT layouts)
        set(layouts serial)
    endif()
    foreach(layout IN LISTS layouts)
        hpf_add_runtime_test(${source} ${layout})
    endforeach()
endforeach()

foreach(mode serial openmp mpi hybrid)
    hpf_add_test(runtime/layers/${mode} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/runtime/layers.py
                 ${CMAKE_NM} $<TARGET_OBJECTS:hpf-${mode}> $<TARGET_OBJECTS:hpf-numeric>)
endforeach()

# Files with RUN lines; lit.cfg.py says what those may use.
get_directory_property(llvm_tools DIRECTORY ../tool DEFINITION LLVM_TOOLS_BINARY_DIR)
find_program(HPF_FILECHECK FileCheck HINTS ${llvm_tools})
cmake_path(GET HPF_FILECHECK PARENT_PATH llvm_bin)
find_program(HPF_LIT NAMES lit.py lit llvm-lit NAMES_PER_DIR HINTS ${llvm_bin} ${llvm_bin}/../build/utils/lit)
add_library(count-messages MODULE messages/Inputs/count_messages.c)
target_link_libraries(count-messages PRIVATE MPI::MPI_C)
# Clang and clang-tidy get the installed version of libomp, whichever it is.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/openmp)
file(CREATE_LINK ${HPF_OPENMP_HEADER} ${CMAKE_CURRENT_BINARY_DIR}/openmp/omp.h SYMBOLIC)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */*.test checks/*.c messages/*.c rewrite/*.c scale/*.c)
foreach(test IN LISTS tests)
    cmake_path(REMOVE_EXTENSION test OUTPUT_VARIABLE name)
    hpf_add_test(${name} ${Python3_EXECUTABLE} ${HPF_LIT} -v ${CMAKE_CURRENT_BINARY_DIR}/${test})
endforeach()

# Whole programs, against their plain builds. A case is a file, or a folder with a main.c.
set(HPF_CONFORMANCE_FLAGS "" CACHE STRING "Options for test/conformance/run, such as --full")
if(HPF_MPICH)
    set(launcher "--launcher='${hpf_bin}/hpfrun' --no-bind")
endif()
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} conformance/*/*.c conformance/*/*/main.c)
list(TRANSFORM cases REPLACE "^(conformance/[^/]+/[^/]+)/main\\.c$" "\\1")
foreach(case IN LISTS cases)
    cmake_path(REMOVE_EXTENSION case OUTPUT_VARIABLE name)
    hpf_add_test(${name} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/conformance/run --bin ${hpf_bin}
                 ${launcher} ${HPF_CONFORMANCE_FLAGS} ${CMAKE_CURRENT_SOURCE_DIR}/${case})
endforeach()

add_subdirectory(random)
