# What a wheel holds besides Python: the library, the commands, and the system's jansson.
#
# The way from the commands to the package depends on the Python that installs the wheel, so the
# commands have copies of the two libraries, in the environment's libexec/nnvet.

if(APPLE)
  set(origin @loader_path)
else()
  set(origin $ORIGIN)
endif()
set_target_properties(nnvet_shared PROPERTIES INSTALL_RPATH ${origin})
set_target_properties(nnvet nnvet-tosa-reference PROPERTIES
                      INSTALL_RPATH "${origin}/../libexec/nnvet;${origin}")

# A wheel has no links, so each library is stored under the name that the loader asks for.
list(GET jansson_LINK_LIBRARIES 0 jansson_link)
get_filename_component(jansson_file ${jansson_link} REALPATH)
get_filename_component(jansson_name ${jansson_file} NAME)
string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*" "\\1" jansson_name ${jansson_name})
foreach(folder nnvet ${SKBUILD_DATA_DIR}/libexec/nnvet)
  install(TARGETS nnvet_shared LIBRARY DESTINATION ${folder} NAMELINK_SKIP)
  install(FILES ${jansson_file} DESTINATION ${folder} RENAME ${jansson_name})
endforeach()

install(TARGETS nnvet nnvet-tosa-reference DESTINATION ${SKBUILD_SCRIPTS_DIR})
# For `python -m nnvet`.
install(TARGETS nnvet DESTINATION nnvet)

# Whoever passes jansson on must pass on its notice, so that is taken from the same package.
find_file(NNVET_JANSSON_LICENSE NO_DEFAULT_PATH
  NAMES share/doc/libjansson4/copyright share/licenses/jansson/LICENSE LICENSE
  PATHS ${jansson_PREFIX}
  DOC "The licence of the jansson that the wheel carries")
if(NOT EXISTS ${NNVET_JANSSON_LICENSE})
  message(FATAL_ERROR
    "The wheel carries jansson, and so its licence, which was not found in ${jansson_PREFIX}. "
    "Name the file:\n"
    "  CMAKE_ARGS=-DNNVET_JANSSON_LICENSE=/path/to/LICENSE pip install ...")
endif()
install(FILES ${NNVET_JANSSON_LICENSE} DESTINATION ${SKBUILD_METADATA_DIR}/licenses
        RENAME jansson.txt)
