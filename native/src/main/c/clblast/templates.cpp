// CLBlast's C++ API: what the build has written from routines.txt, and the two functions that take
// a map.
#include <complex>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "bridge.h"
#include "clblast.h"

namespace clblast {

#include "clblast_entries.inc"

StatusCode OverrideParameters(cl_device_id device, const std::string &kernel_name,
                              Precision precision,
                              const std::unordered_map<std::string, size_t> &parameters) {
  std::vector<const char *> names;
  std::vector<size_t> values;
  for (const auto &parameter : parameters) {
    names.push_back(parameter.first.c_str());
    values.push_back(parameter.second);
  }
  return StatusCode(CLBlastOverrideParameters(device, kernel_name.c_str(),
                                              CLBlastPrecision(precision), names.size(),
                                              names.data(), values.data()));
}

StatusCode RetrieveParameters(cl_device_id device, const std::string &kernel_name,
                              Precision precision,
                              std::unordered_map<std::string, size_t> &parameters) {
  std::unordered_map<std::string, size_t> found;
  for (const char *row : kernels) {
    std::istringstream words(row);
    std::string word;
    words >> word;
    if (word != kernel_name) continue;
    while (words >> word) found[word] = 1;
  }
  // An override has no effect, and makes the same checks of the device, kernel and precision.
  StatusCode status = OverrideParameters(device, kernel_name, precision, found);
  if (status == StatusCode::kSuccess) {
    for (const auto &parameter : found) parameters[parameter.first] = parameter.second;
  }
  return status;
}

}  // namespace clblast
