# The course is installed as source, because what a learner's code is linked with must come from
# the toolchain that compiles it. So nothing has to be built first, and one archive suits any Linux.
set(course_folder share/warpwise)
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)

install(PROGRAMS course DESTINATION ${course_folder})
install(FILES CMakeLists.txt CMakePresets.json environment.yml LICENSE README.md CONTRIBUTING.md
              .gitignore .clangd .clang-format .handout
        DESTINATION ${course_folder} OPTIONAL)
set(folder_options DESTINATION ${course_folder} OPTIONAL USE_SOURCE_PERMISSIONS MESSAGE_NEVER
    REGEX "(~|\\.sw.|\\.orig|\\.rej|\\.bak)$" EXCLUDE)
install(DIRECTORY .devcontainer common docs solutions tests ${folder_options})

# Whoever installs the course may have worked on the exercises, so each becomes its starter.
install(DIRECTORY lessons ${folder_options} REGEX "/exercise\\.cu[^/]*$" EXCLUDE)
foreach(lesson IN LISTS WARPWISE_EXERCISES)
  set(folder ${WARPWISE_FOLDER_OF_${lesson}})
  install(FILES tests/lessons/${folder}/starter.cu DESTINATION ${course_folder}/lessons/${folder}
          RENAME exercise.cu)
endforeach()

# See common/launcher/places.sh.
set(staging "${PROJECT_BINARY_DIR}/install")
install(CODE "string(TIMESTAMP now UTC)
              file(WRITE [[${staging}/.installed]] \"${PROJECT_VERSION} \${now}\\n\")")
install(FILES "${staging}/.installed" DESTINATION ${course_folder})

file(MAKE_DIRECTORY "${staging}")
file(CREATE_LINK ../${course_folder}/course "${staging}/course" SYMBOLIC RESULT ignored)
install(FILES "${staging}/course" DESTINATION bin)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME warpwise-${PROJECT_VERSION})
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A hands-on course in CUDA C++")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\\\.(git|course|toolchain|supplement|cache)/" "/build(-[^/]*)?/")
include(CPack)
