#include "check/staged_call.hpp"

#include <fmt/format.h>

#include "emulator/runtime/control.hpp"
#include "platform/library.hpp"
#include "platform/text.hpp"

namespace lab {

using Role = Argument::Role;

StagedCall::StagedCall(const Device& device, const Call& call) : device_(device) {
  for (const Argument& argument : call.arguments()) {
    const bool is_array = argument.role != Role::Scalar;
    buffers_.push_back(is_array ? std::make_unique<Buffer>(device, argument.bytes()) : nullptr);
    pointers_.push_back(is_array ? buffers_.back()->data() : nullptr);
    if (device.target().is_checked())
      emu::name_allocation(pointers_.back(), argument.name, argument.element_size);
  }
  load(call);
}

void StagedCall::load(const Call& call) {
  call_ = &call;
  addresses_.clear();
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Argument& argument = call.arguments().at(i);
    if (buffers_[i] && buffers_[i]->size() != argument.bytes()) {
      throw std::logic_error("the size of " + argument.name + " must depend on the shape alone");
    }
    addresses_.push_back(buffers_[i] ? &pointers_[i] : const_cast<void*>(argument.initial));
    if (argument.role == Role::Input)
      device_.copy(pointers_[i], argument.initial, argument.bytes());
  }
  reset_outputs();
}

void StagedCall::reset_outputs() {
  // As floats these are NaN and 3e38. Taking turns exposes an unwritten byte that happened to be
  // right, and a maximum that passed over the NaN.
  poison_ = poison_ == 0xff ? 0x7f : 0xff;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Argument& argument = call_->arguments()[i];
    if (argument.role == Role::InOut)
      device_.copy(pointers_[i], argument.initial, argument.bytes());
    if (argument.role == Role::Output) device_.fill(pointers_[i], poison_, argument.bytes());
  }
  device_.synchronize();
  for (size_t i = 0; i < buffers_.size() && device_.target().is_checked(); ++i) {
    if (call_->arguments()[i].role == Role::Output) emu::mark_unset(pointers_[i]);
  }
}

void StagedCall::scramble(Random& random) {
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Argument& argument = call_->arguments()[i];
    if (argument.role == Role::Output) {
      device_.fill(pointers_[i], poison_, argument.bytes());
    } else if (buffers_[i] && !argument.is_index) {
      device_.reorder(pointers_[i], argument.bytes(), random.next());
    }
  }
  device_.synchronize();
}

void StagedCall::stir(Random& random) {
  constexpr size_t kParts = 64;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Argument& argument = call_->arguments()[i];
    if (argument.role == Role::Output || !buffers_[i] || argument.is_index) continue;
    const size_t part = argument.bytes() / kParts / 16 * 16;
    device_.reorder(static_cast<char*>(pointers_[i]) + random.below(kParts) * part, part,
                    random.next());
  }
}

std::string StagedCall::download(size_t argument) const {
  std::string bytes(buffers_.at(argument)->size(), '\0');
  device_.copy(bytes.data(), pointers_[argument], bytes.size());
  return bytes;
}

bool StagedCall::is_unchanged(size_t index) const {
  const Argument& argument = call_->arguments()[index];
  std::vector<char> piece(std::min(argument.bytes(), size_t{8} << 20));
  for (size_t at = 0; at < argument.bytes(); at += piece.size()) {
    const size_t bytes = std::min(piece.size(), argument.bytes() - at);
    device_.copy(piece.data(), static_cast<const char*>(pointers_[index]) + at, bytes);
    if (std::memcmp(piece.data(), static_cast<const char*>(argument.initial) + at, bytes) != 0)
      return false;
  }
  return true;
}

Comparison StagedCall::verify() const {
  device_.synchronize();
  Comparison result;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Argument& argument = call_->arguments()[i];
    if (!buffers_[i]) continue;
    if (!buffers_[i]->guards_intact()) {
      return {fmt::format("memory just outside `{}` was overwritten", argument.name),
              wrap("An index runs past one end of the array. Is a guard missing?", 2)};
    }
    if (argument.role == Role::Input) {
      if (is_unchanged(i)) continue;
      return {fmt::format("the input `{}` was changed", argument.name),
              wrap("Inputs belong to the caller. Work in shared or scratch memory instead.", 2)};
    }
    if (!result.right()) continue;
    const double so_far = result.max_difference;
    result = compare(argument, download(i).data(), poison_);
    result.max_difference = std::max(result.max_difference, so_far);
  }
  return result;
}

Comparison StagedCall::verify_against_rerun(const std::function<void()>& solve) {
  const std::vector<Argument>& arguments = call_->arguments();
  Poison poison = poison_;
  std::vector<std::string> first(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].reference) first[i] = download(i);
  }
  reset_outputs();
  solve();
  device_.synchronize();
  Comparison result;
  for (size_t i = 0; i < arguments.size() && result.right(); ++i) {
    if (!arguments[i].reference) continue;
    const std::string second = download(i);
    poison.rerun = second.data();
    poison.rerun_byte = poison_;
    result = compare(arguments[i], first[i].data(), poison);
  }
  return result;
}

Module::Module(const fs::path& binary) : entry_(Library(binary).function<Entry>("lab_solve")) {}

void Module::solve(const StagedCall& staged) const {
  std::vector<size_t> sizes;
  for (const Argument& argument : staged.call().arguments()) {
    sizes.push_back(argument.role == Role::Scalar ? argument.element_size : sizeof(void*));
  }
  solve(staged.addresses(), sizes);
}

void Module::solve(const std::vector<void*>& addresses, const std::vector<size_t>& sizes) const {
  if (const char* failure = entry_(addresses.data(), sizes.data(), sizes.size()))
    throw DeviceError(failure);
}

}  // namespace lab
