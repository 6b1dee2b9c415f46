cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75)
endif()
project(convert LANGUAGES CXX CUDA)

add_executable(convert exercise.cu sensor.cu)
set_target_properties(convert PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
