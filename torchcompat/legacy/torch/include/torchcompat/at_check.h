// The macros that went in torch 1.5.
//
// This is read before the extension's first line, so it includes nothing: the extension's own order of includes stands.
#pragma once

#define AT_CHECK TORCH_CHECK
#define AT_INDEX_ERROR(...) TORCH_CHECK_INDEX(false, __VA_ARGS__)
#define AT_WARN TORCH_WARN
#define THCState_getCurrentStream(state) c10::cuda::getCurrentCUDAStream().stream()
