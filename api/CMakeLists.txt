evenkeel_proto(api PROTOS options.proto common.proto plugins.proto status.proto policy.proto profile.proto)
