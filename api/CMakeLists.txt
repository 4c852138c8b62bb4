evenkeel_proto(api PROTOS options.proto common.proto plugins.proto status.proto policy.proto profile.proto)
evenkeel_proto(plugin_api GRPC PROTOS plugin/v1alpha1/plugin.proto)
