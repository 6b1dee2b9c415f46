warpwise_add_device_code(${lesson} lessons/${lesson_folder}/sensor.cu)
