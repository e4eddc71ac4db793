# opmap_generate(<target> SCHEMA <file> [OUT <directory>] [ONLY <glob>...])
#
# Adds a library that provides the generated headers and sources, and
# regenerates them when the schema or a file that it reads changes.
# OUT defaults to a directory named after the target in the build tree.

cmake_policy(VERSION 3.21)
find_program(OPMAP opmap REQUIRED)

function(opmap_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCHEMA;OUT" "ONLY")
  if(NOT arg_SCHEMA OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: opmap_generate(<target> SCHEMA <file> [OUT <directory>] [ONLY <glob>...])")
  endif()
  if(NOT arg_OUT)
    set(arg_OUT "${target}")
  endif()
  set(binary_dir "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(ABSOLUTE_PATH arg_SCHEMA)
  cmake_path(ABSOLUTE_PATH arg_OUT BASE_DIRECTORY "${binary_dir}")
  list(TRANSFORM arg_ONLY PREPEND "--only=")
  set(command "${OPMAP}" --schema "${arg_SCHEMA}" --out "${arg_OUT}" ${arg_ONLY})

  # The list of outputs is known only after a run.
  execute_process(COMMAND ${command} --format json WORKING_DIRECTORY "${binary_dir}"
                  OUTPUT_VARIABLE report RESULT_VARIABLE exit_status ERROR_QUIET)
  if(NOT exit_status EQUAL 0)
    # Run again to print the diagnostics as text.
    execute_process(COMMAND ${command})
    message(FATAL_ERROR "opmap failed on ${arg_SCHEMA}")
  endif()
  _opmap_get_paths(outputs "${report}")
  # A clean deletes byproducts, and a file with regions is hand-written.
  _opmap_get_paths(hosts "${report}")
  list(REMOVE_ITEM outputs ${hosts} "")
  _opmap_get_paths(inputs "${report}")
  list(FILTER inputs INCLUDE REGEX "\\.ya?ml$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_SCHEMA}" ${inputs})

  # Ninja timestamps a first run that changes nothing by its declared inputs, so one must be new.
  set(configured "${binary_dir}/${target}.opmap.configured")
  file(TOUCH "${configured}")
  # The depfile is the stamp file, because unchanged outputs keep their modification times.
  set(stamp "${binary_dir}/${target}.opmap.d")
  set(depfile "${stamp}")
  set(postprocess "")
  if(CMAKE_GENERATOR MATCHES "Ninja")
    # Ninja already rebuilds missing byproducts, and rejects them as prerequisites: a cycle.
    set(depfile "${binary_dir}/${target}.opmap.inputs.d")
    set(postprocess COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${stamp}" "-DDESTINATION=${depfile}"
                    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/copy_input_rule.cmake")
  endif()
  add_custom_command(OUTPUT "${stamp}" BYPRODUCTS ${outputs} DEPFILE "${depfile}"
                     DEPENDS "${configured}"
                     COMMAND ${command} --depfile "${stamp}" ${postprocess}
                     COMMENT "Running opmap for ${target}" VERBATIM)
  add_custom_target(${target}_opmap DEPENDS "${stamp}")

  list(FILTER outputs INCLUDE REGEX "\\.(c|cc|cpp|cxx)$")
  if(outputs)
    add_library(${target} STATIC ${outputs})
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${target} ${scope} "${arg_OUT}")
  _opmap_require_standards(${target} ${scope} "${report}")
  add_dependencies(${target} ${target}_opmap)
endfunction()

# Requires the C and C++ standards that the report lists, in <target> and in its dependents.
function(_opmap_require_standards target scope report)
  string(JSON standards GET "${report}" standards)
  string(REGEX MATCHALL "[a-z]+[0-9]+" standards "${standards}")
  list(TRANSFORM standards REPLACE "^cpp" "cxx_std_")
  list(TRANSFORM standards REPLACE "^c([0-9])" "c_std_\\1")
  foreach(feature IN LISTS standards)
    # CMake knows only the features of enabled languages.
    if(feature IN_LIST CMAKE_C_COMPILE_FEATURES OR feature IN_LIST CMAKE_CXX_COMPILE_FEATURES)
      target_compile_features(${target} ${scope} ${feature})
    endif()
  endforeach()
endfunction()

# Sets the variable <key> to the absolute paths that the report lists under that key.
function(_opmap_get_paths key report)
  set(paths "")
  string(JSON index LENGTH "${report}" ${key})
  while(index GREATER 0)
    math(EXPR index "${index} - 1")
    string(JSON path GET "${report}" ${key} ${index})
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    list(PREPEND paths "${path}")
  endwhile()
  set(${key} "${paths}" PARENT_SCOPE)
endfunction()
