foreach(seed RANGE 1 3)
    hpf_add_test(random/${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin} ${seed})
    hpf_add_test(random/stencils-${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin}
                 --stencils ${seed})
    hpf_add_test(random/sweeps-${seed} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run --bin ${hpf_bin}
                 --sweeps ${seed})
endforeach()
