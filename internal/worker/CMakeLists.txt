evenkeel_library(worker)
