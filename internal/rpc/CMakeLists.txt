evenkeel_library(rpc DEPS framework PRIVATE_DEPS api kube plugin_api TEST_DEPS codec plugins testing)
