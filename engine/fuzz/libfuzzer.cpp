// The entry points that libFuzzer calls. MULLI_FUZZ_TARGET is one of the functions of targets.hpp.
#include "fuzz/mutator.hpp"
#include "fuzz/targets.hpp"

#include <algorithm>
#include <cstdint>

using namespace mulli::fuzz;

constexpr auto kTarget = &MULLI_FUZZ_TARGET;

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  kTarget({data, size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most, unsigned seed) {
  static const Mutator mutator;
  const bool reading = kTarget == &read_target;
  if (reading && seed % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  const std::string bytes(data, size);
  const std::string changed = !reading        ? mutator.mutate_valid(bytes, seed)
                              : seed % 4 == 1 ? corrupt_bytes(bytes, seed)
                                              : mutator.mutate(bytes, seed);
  if (changed.size() > most) return size;
  std::ranges::copy(changed, data);
  return changed.size();
}
