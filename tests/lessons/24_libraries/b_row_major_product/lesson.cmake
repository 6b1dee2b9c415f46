warpwise_use_cublas(${lesson})
