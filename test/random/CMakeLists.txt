foreach(seed RANGE 1 3)
    hpf_add_test(random/${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin} ${seed})
    hpf_add_test(random/stencils-${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin}
                 --stencils ${seed})
    hpf_add_test(random/sweeps-${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin}
                 --sweeps ${seed})
    hpf_add_test(random/imperfect-${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin}
                 --imperfect ${seed} --layouts "openmp:3+ mpi:3+ mpi:4 hybrid:2x2+")
    hpf_add_test(random/triangles-${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin}
                 --triangles ${seed} --layouts "openmp:3 hybrid:3x1+ hybrid:2x2")
    hpf_add_test(random/tables-${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin}
                 --tables ${seed} --layouts "openmp:3+ mpi:3+ mpi:4 mpi:2!")
endforeach()

foreach(seed 85 113 139 152 163)
    hpf_add_test(random/mixed-${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin}
                 --mixed ${seed} --layouts "serial openmp:3+ mpi:3+ mpi:4 mpi:2! hybrid:2x2+")
endforeach()
