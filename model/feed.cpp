#include "model/feed.hpp"

namespace foresee {

Feed::Feed(std::vector<std::function<Batch()>> makers, at::Device device, size_t memory_bytes)
    : device_(device), memory_bytes_(memory_bytes), most_ready_(makers.size()) {
  for (std::function<Batch()>& maker : makers)
    threads_.emplace_back([this, maker = std::move(maker)](const std::stop_token& stop) { make(stop, maker); });
}

const Batch& Feed::next() {
  std::unique_lock lock(mutex_);
  // The few batches at the start would be repeated far more often than the later ones.
  const int64_t allowed_repeats = kMostRepeats * (fresh_count_ - std::ssize(kept_) / 2);
  changed_.wait(lock, [&] { return error_ || !ready_.empty() || repeat_count_ < allowed_repeats; });
  if (error_) std::rethrow_exception(error_);
  if (ready_.empty()) {
    ++repeat_count_;
    return kept_[random_() % kept_.size()];
  }
  Batch& fresh = kept_.emplace_back(std::move(ready_.front()));
  ready_.pop_front();
  lock.unlock();
  changed_.notify_all();
  fresh.transform(
      [&](const Tensor& tensor) { return tensor.to(device_, tensor.scalar_type(), /*non_blocking=*/true); });
  ++fresh_count_;
  for (kept_bytes_ += fresh.byte_count(); kept_bytes_ > memory_bytes_ && kept_.size() > 1; kept_.pop_front())
    kept_bytes_ -= kept_.front().byte_count();
  return fresh;
}

void Feed::make(const std::stop_token& stop, const std::function<Batch()>& maker) try {
  compute_on_this_thread_alone();
  while (!stop.stop_requested()) {
    Batch batch = maker();
    // A copy from any other memory would make the learning thread wait for the device.
    if (device_.is_cuda()) batch.transform([](const Tensor& tensor) { return tensor.pin_memory(); });
    std::unique_lock lock(mutex_);
    if (changed_.wait(lock, stop, [&] { return ready_.size() < most_ready_; })) ready_.push_back(std::move(batch));
    changed_.notify_all();
  }
} catch (...) {
  const std::scoped_lock lock(mutex_);
  error_ = std::current_exception();
  changed_.notify_all();
}

}  // namespace foresee
