# One source tree, built into a shared library for each mode.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/transport/(mpi|single)[^/]*\\.c$")
list(FILTER sources EXCLUDE REGEX "/numeric/[^/]*\\.c$")
file(GLOB mpi_sources CONFIGURE_DEPENDS transport/mpi*.c)

# hpf_matmul loads OpenBLAS when it needs it. A build of it for OpenMP could bring a second OpenMP library.
find_library(HPF_OPENBLAS NAMES libopenblas.so.0 openblas PATH_SUFFIXES openblas-pthread openblas-serial)
set(openblas "")
if(HPF_OPENBLAS)
    file(REAL_PATH ${HPF_OPENBLAS} real_openblas)
    if(NOT real_openblas MATCHES "openmp|openblaso")
        set(openblas ${HPF_OPENBLAS})
    endif()
endif()

# GCC's libbacktrace finds the function and line of a stray access. Its folder also holds GCC's own <stddef.h>,
# so the header is named by its path.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libbacktrace.a OUTPUT_VARIABLE beside_compiler)
cmake_path(GET beside_compiler PARENT_PATH beside_compiler)
find_library(HPF_BACKTRACE libbacktrace.a HINTS ${beside_compiler})
find_file(HPF_BACKTRACE_HEADER backtrace.h HINTS ${beside_compiler}/include)
set(backtrace "")
if(HPF_BACKTRACE AND HPF_BACKTRACE_HEADER)
    set(backtrace ${HPF_BACKTRACE})
    set_source_files_properties(startup/stray.c PROPERTIES
        COMPILE_DEFINITIONS HPF_BACKTRACE_HEADER="${HPF_BACKTRACE_HEADER}")
else()
    message(STATUS "No libbacktrace: a stray access to a mapped array will not name its function and line")
endif()

# The loops for each type and operator are the same in all modes. Their results must not depend on the machine.
file(GLOB numeric_sources CONFIGURE_DEPENDS numeric/*.c)
add_library(hpf-numeric OBJECT ${numeric_sources})
set_target_properties(hpf-numeric PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(hpf-numeric PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hpf-numeric PRIVATE _GNU_SOURCE HPF_OPENBLAS="${openblas}")
target_compile_options(hpf-numeric PRIVATE -fno-semantic-interposition -fopenmp-simd -ffp-contract=off -fwrapv
                       -fno-strict-aliasing $<$<NOT:$<CONFIG:Debug>>:-O3>)

function(hpf_add_runtime mode processes threads)
    add_library(hpf-${mode} SHARED ${sources} $<TARGET_OBJECTS:hpf-numeric>)
    target_link_libraries(hpf-${mode} PRIVATE ${CMAKE_DL_LIBS} ${backtrace} m)
    target_include_directories(hpf-${mode} PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(hpf-${mode} PUBLIC _GNU_SOURCE HPF_PROCESSES=${processes} HPF_THREADS=${threads})
    target_compile_options(hpf-${mode} PRIVATE -fno-semantic-interposition -ftls-model=initial-exec)
    target_link_options(hpf-${mode} PRIVATE LINKER:-Bsymbolic-functions LINKER:--exclude-libs,libbacktrace.a)
    # Threads, streams and handlers outlast a library that a host unloads. So the runtime stays, and binds at once to
    # the OpenMP library that came with it, which makes that stay too.
    target_link_options(hpf-${mode} PRIVATE LINKER:-z,nodelete LINKER:-z,now)
    if(processes)
        target_sources(hpf-${mode} PRIVATE ${mpi_sources})
        target_link_libraries(hpf-${mode} PRIVATE MPI::MPI_C)
    else()
        target_sources(hpf-${mode} PRIVATE transport/single.c)
    endif()
    if(threads)
        # The program brings the OpenMP library, GCC's or Clang's; a second one would bind all threads to one core.
        target_compile_options(hpf-${mode} PRIVATE ${OpenMP_C_FLAGS})
    endif()
endfunction()

hpf_add_runtime(serial 0 0)
hpf_add_runtime(openmp 0 1)
if(MPI_C_FOUND)
    hpf_add_runtime(mpi 1 0)
    hpf_add_runtime(hybrid 1 1)
endif()
