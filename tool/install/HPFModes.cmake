# hpf_set_mode(TARGET MODE): builds the target's C through hpfcc, and links it with that mode's runtime.
#
# hpfcc goes in front of the project's own compiler, so other targets and languages are left alone, and
# compile_commands.json holds no option that clangd or clang-tidy would refuse.
function(hpf_set_mode target mode)
    if(NOT mode MATCHES "^(serial|openmp|mpi|hybrid)$" OR ARGN)
        message(FATAL_ERROR "hpf_set_mode takes a target and one of serial, openmp, mpi and hybrid")
    elseif(NOT TARGET HPF::${mode})
        message(FATAL_ERROR "This HPF was built without MPI, so it has no mode '${mode}'")
    endif()
    get_target_property(prefix HPF::${mode} HPF_PREFIX)
    set_property(TARGET ${target} PROPERTY C_COMPILER_LAUNCHER ${prefix}/bin/hpfcc -mode=${mode} --real-compiler)
    # Unlike target_link_libraries, this goes with either of the signatures that the project may use.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES HPF::${mode})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES HPF::${mode})
endfunction()

# Defines HPF::MODE over the runtime library, a target or a path. CMake refuses to link two modes together.
function(_hpf_add_mode mode runtime prefix mpi_libraries)
    add_library(HPF::${mode} INTERFACE IMPORTED ${ARGN})
    set(libraries $<LINK_ONLY:${runtime}>)
    if(mode MATCHES "mpi|hybrid")
        list(APPEND libraries ${mpi_libraries})
    endif()
    if(mode MATCHES "openmp|hybrid")
        set_property(TARGET HPF::${mode} PROPERTY INTERFACE_LINK_OPTIONS -fopenmp)
    endif()
    set_target_properties(HPF::${mode} PROPERTIES
        HPF_PREFIX "${prefix}"
        INTERFACE_LINK_LIBRARIES "${libraries}"
        INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
        INTERFACE_HPF_MODE ${mode}
        COMPATIBLE_INTERFACE_STRING HPF_MODE)
endfunction()
