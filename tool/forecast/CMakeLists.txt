# The runtime's own planner, for the examples in explanations. The linker takes only the objects that it needs.
get_target_property(runtime_sources hpf-serial SOURCES)
list(TRANSFORM runtime_sources PREPEND ${PROJECT_SOURCE_DIR}/runtime/ REGEX "^transport/")
add_library(hpf-forecast STATIC forecast.c ${runtime_sources})
target_include_directories(hpf-forecast PRIVATE $<TARGET_PROPERTY:hpf-serial,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(hpf-forecast PRIVATE $<TARGET_PROPERTY:hpf-serial,INTERFACE_COMPILE_DEFINITIONS>)
set_target_properties(hpf-forecast PROPERTIES POSITION_INDEPENDENT_CODE ON)
