# A user's project around the Poisson sample. It finds an installation, or fetches the sources from REPOSITORY.
cmake_minimum_required(VERSION 3.22)
project(user C)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(HPF GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(HPF)
else()
    find_package(HPF 0.1 REQUIRED COMPONENTS ${MODE})
endif()

add_library(solver STATIC ${SAMPLE}/grid.c ${SAMPLE}/relax.c)
target_link_libraries(solver m)
hpf_set_mode(solver ${MODE})

add_executable(poisson ${SAMPLE}/main.c)
target_link_libraries(poisson PRIVATE solver)
set(MAIN_MODE ${MODE} CACHE STRING "Differs from MODE only to test the refusal")
hpf_set_mode(poisson ${MAIN_MODE})
