#include "readers/unpacker.hpp"

#include <archive.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <new>

#include "errors.hpp"

namespace discern::cli {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 18U;

}  // namespace

Unpacker::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

Unpacker::Unpacker(const std::filesystem::path& file)
    : file_{file == "-" ? dup(STDIN_FILENO) : open(file.c_str(), O_RDONLY)},
      archive_(nullptr, archive_read_free) {
  if (file_.number < 0) refuse("cannot open it: ", std::strerror(errno));
  archive_.reset(archive_read_new());
  if (!archive_) throw std::bad_alloc();
  packed_.resize(chunk_bytes);
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd,
                             archive_read_support_format_raw, archive_read_support_format_empty})
    support(archive_.get());
  const auto on_read = [](archive* /*reader*/, void* self, const void** bytes) -> la_ssize_t {
    return static_cast<Unpacker*>(self)->read_packed(bytes);
  };
  if (archive_read_open(archive_.get(), this, nullptr, on_read, nullptr) != ARCHIVE_OK)
    refuse_data();
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  ended_ = status == ARCHIVE_EOF;
  if (status != ARCHIVE_OK && !ended_) refuse_data();
  // The file itself counts as a filter.
  if (archive_filter_count(archive_.get()) != 2 ||
      archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_GZIP)
    gzip_.reset();
}

std::ptrdiff_t Unpacker::read_packed(const void** bytes) {
  ssize_t got = 0;
  do {
    got = read(file_.number, packed_.data(), packed_.size());
  } while (got < 0 && errno == EINTR);
  if (got < 0) {
    read_error_ = errno;
    return got;
  }
  if (gzip_) gzip_->add_packed({packed_.data(), static_cast<std::size_t>(got)});
  *bytes = packed_.data();
  return got;
}

std::size_t Unpacker::append_to(std::string& out) {
  if (ended_) return 0;
  const std::size_t had = out.size();
  out.resize(had + chunk_bytes);
  const la_ssize_t got = archive_read_data(archive_.get(), &out[had], chunk_bytes);
  if (got < 0) refuse_data();
  out.resize(had + static_cast<std::size_t>(got));
  ended_ = got == 0;
  if (gzip_) gzip_->add_unpacked(std::string_view(out).substr(had));
  if (gzip_ && ended_ && !gzip_->passes()) refuse_data();
  return static_cast<std::size_t>(got);
}

bool Unpacker::is_packed() const {
  return archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE;
}

void Unpacker::refuse_data() const {
  if (read_error_ != 0) refuse("cannot read it: ", std::strerror(read_error_));
  refuse("its packed data is damaged or cut short");
}

}  // namespace discern::cli
