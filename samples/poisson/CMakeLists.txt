# An ordinary project, which does not mention HPF. Name hpfcc as its compiler:
#
#     cmake -B build -DCMAKE_C_COMPILER=hpfcc -DCMAKE_C_FLAGS=-mode=mpi
#     cmake --build build
#     hpfrun -n 4 build/poisson
cmake_minimum_required(VERSION 3.16)
project(poisson C)

add_library(solver STATIC grid.c relax.c)
target_link_libraries(solver PUBLIC m)

add_executable(poisson main.c)
target_link_libraries(poisson PRIVATE solver)
