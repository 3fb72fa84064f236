# What hpfcc and hpfrun share.
add_library(hpf-command STATIC command.c mode.c words.c)
target_include_directories(hpf-command PUBLIC ${PROJECT_SOURCE_DIR}/tool)
target_compile_definitions(hpf-command PUBLIC _GNU_SOURCE HPF_VERSION="${PROJECT_VERSION}")
