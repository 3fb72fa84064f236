add_executable(hpfrun binding.c hydra.c launch.c main.c open_mpi.c
               ${PROJECT_SOURCE_DIR}/runtime/process/launcher.c)
target_include_directories(hpfrun PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(hpfrun PRIVATE HPF_MPIRUN="${MPIEXEC_EXECUTABLE}"
                           HPF_LAUNCHER=$<IF:$<BOOL:${HPF_MPICH}>,hpf_hydra,hpf_open_mpi>)
target_link_libraries(hpfrun PRIVATE hpf-command)
