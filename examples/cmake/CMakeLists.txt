cmake_minimum_required(VERSION 3.21)
project(list_ops C)

find_program(OPMAP opmap REQUIRED)
execute_process(COMMAND "${OPMAP}" cmake-dir OUTPUT_VARIABLE opmap_dir
                OUTPUT_STRIP_TRAILING_WHITESPACE)
include("${opmap_dir}/opmap.cmake")

opmap_generate(op_names SCHEMA ops.yaml)
# The generated code includes the header that the schema imports.
target_include_directories(op_names PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(list_ops main.c)
target_link_libraries(list_ops PRIVATE op_names)
