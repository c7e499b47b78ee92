# Lays the Python package out as a wheel does, so that PYTHONPATH=build/site-packages imports it.

set(python_package ${PROJECT_BINARY_DIR}/site-packages/nnvet)
file(REMOVE_RECURSE ${python_package})
file(MAKE_DIRECTORY ${python_package})

file(GLOB python_sources CONFIGURE_DEPENDS python/nnvet/*.py python/nnvet/py.typed)
foreach(source ${python_sources})
  get_filename_component(name ${source} NAME)
  file(CREATE_LINK ${source} ${python_package}/${name} SYMBOLIC)
endforeach()

add_custom_target(site_packages ALL VERBATIM
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:nnvet> ${python_package}/nnvet
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:nnvet_shared>
          ${python_package}/$<TARGET_SONAME_FILE_NAME:nnvet_shared>)
