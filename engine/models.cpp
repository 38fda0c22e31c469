#include "engine/models.hpp"

#include <spdlog/spdlog.h>

#include "platform/platform.hpp"

namespace foresee {

class Models::File {
 public:
  File(std::filesystem::path path, ModelLoader load) : path(std::move(path)), load_(std::move(load)) {}

  // The last version that was usable, or null. One that is not is reported once.
  std::shared_ptr<const Predictor> latest() {
    const std::scoped_lock lock(mutex_);
    const uint64_t version = file_version(path);
    try {
      if (version != version_ && version != 0) {
        predictor_ = load_(path);
        spdlog::info("using the model {:?}", path.string());
      }
    } catch (const ModelFormatError& error) {
      spdlog::warn("{:?}; going on with the {} model", error.what(), predictor_ ? "previous" : "shipped");
    }
    version_ = version;  // Not if memory ran out, so that the file is tried again.
    return predictor_;
  }

  // Throws ModelFormatError instead of giving null.
  std::shared_ptr<const Predictor> required() {
    if (const std::scoped_lock lock(mutex_); !predictor_) {
      version_ = file_version(path);
      predictor_ = load_(path);
    }
    return latest();
  }

  const std::filesystem::path path;

 private:
  const ModelLoader load_;
  std::mutex mutex_;
  uint64_t version_ = 0;
  std::shared_ptr<const Predictor> predictor_;
};

std::filesystem::path named_or_shipped_model(const std::filesystem::path& named) {
  return named.empty() ? executable_path().parent_path().parent_path() / "share/foresee/model.safetensors" : named;
}

Model load_with_speller(const std::filesystem::path& path) {
  Model model = load_model(path);
  const std::filesystem::path shipped = named_or_shipped_model({});
  if (model.speller.empty() && path != shipped && file_version(shipped) != 0)
    borrow_speller(model, load_model(shipped));
  return model;
}

std::shared_ptr<const Predictor> load_predictor(const std::filesystem::path& path) {
  return predictor_of(load_with_speller(path));
}

Models::Models(std::filesystem::path common, bool is_named, ModelLoader load)
    : is_named_(is_named), load_(std::move(load)), common_(std::make_shared<File>(std::move(common), load_)) {}

ChosenModel Models::choose(const std::string& root) const {
  if (!is_named_ && !root.empty() && file_version(project_model_path(root)) != 0) {
    std::unique_lock lock(mutex_);
    std::shared_ptr<File>& known = of_projects_[root];
    if (!known) known = std::make_shared<File>(project_model_path(root), load_);
    const std::shared_ptr<File> own = known;
    lock.unlock();
    if (auto predictor = own->latest()) return {std::move(predictor), own->path, "project"};
  }
  return {common_->required(), common_->path, is_named_ ? "named" : "shipped"};
}

void Models::forget(const std::string& root) {
  const std::scoped_lock lock(mutex_);
  of_projects_.erase(root);
}

}  // namespace foresee
