evenkeel_library(model)
