evenkeel_proto(convert_formats PROTOS formats.proto DEPS api)
evenkeel_library(convert DEPS api PRIVATE_DEPS codec convert_formats model PkgConfig::re2)
