#include "readers/unpacker.hpp"

#include <archive.h>
#include <fcntl.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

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
      chunk_(chunk_bytes, '\0'),
      archive_(nullptr, archive_read_free) {
  if (file_.number < 0) refuse("cannot open it: ", std::strerror(errno));
  if (has_input() && input_.substr(0, 2) == "\x1F\x8B") {
    gzip_.reset(new z_stream(), [](z_stream* stream) {
      inflateEnd(stream);
      delete stream;
    });
    constexpr int with_gzip_header = 16;
    if (inflateInit2(gzip_.get(), MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
    return;
  }
  archive_.reset(archive_read_new());
  if (!archive_) throw std::bad_alloc();
  for (const auto support : {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd, archive_read_support_format_raw,
                             archive_read_support_format_empty})
    support(archive_.get());
  const auto on_read = [](archive* /*reader*/, void* self, const void** bytes) -> la_ssize_t {
    Unpacker& unpacker = *static_cast<Unpacker*>(self);
    if (!unpacker.has_input()) return unpacker.read_error_ != 0 ? -1 : 0;
    *bytes = unpacker.input_.data();
    return static_cast<la_ssize_t>(std::exchange(unpacker.input_, {}).size());
  };
  if (archive_read_open(archive_.get(), this, nullptr, on_read, nullptr) != ARCHIVE_OK)
    refuse_data();
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  ended_ = status == ARCHIVE_EOF;
  if (status != ARCHIVE_OK && !ended_) refuse_data();
}

/// Reads on if the last chunk is used up. A pipe may give one byte, and gzip's mark has two.
bool Unpacker::has_input() {
  if (!input_.empty()) return true;
  std::size_t size = 0;
  while (size < 2 && read_error_ == 0) {
    const ssize_t got = read(file_.number, &chunk_[size], chunk_.size() - size);
    if (got == 0) break;
    if (got > 0) size += static_cast<std::size_t>(got);
    if (got < 0 && errno != EINTR) read_error_ = errno;
  }
  input_ = {chunk_.data(), size};
  return size > 0;
}

/// Files that were joined end to end are read in turn. Only zeros may pad one, since anything else
/// after it may be the next one with a damaged start.
std::size_t Unpacker::inflate_into(char* out, std::size_t room) {
  z_stream& stream = *gzip_;
  stream.next_out = reinterpret_cast<Bytef*>(out);
  stream.avail_out = static_cast<uInt>(room);
  while (stream.avail_out == room) {
    const bool between_files = stream.total_in == 0;
    if (!has_input()) {
      if (!between_files || read_error_ != 0) refuse_data();
      break;
    }
    if (between_files)
      input_.remove_prefix(std::min(input_.find_first_not_of('\0'), input_.size()));
    if (input_.empty()) continue;
    stream.next_in = reinterpret_cast<const Bytef*>(input_.data());
    stream.avail_in = static_cast<uInt>(input_.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    input_.remove_prefix(input_.size() - stream.avail_in);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) refuse_data();
    if (status == Z_STREAM_END) inflateReset(&stream);
  }
  return room - stream.avail_out;
}

std::size_t Unpacker::append_to(std::string& out) {
  if (ended_) return 0;
  const std::size_t had = out.size();
  out.resize(had + chunk_bytes);
  const la_ssize_t got = gzip_ ? static_cast<la_ssize_t>(inflate_into(&out[had], chunk_bytes))
                               : archive_read_data(archive_.get(), &out[had], chunk_bytes);
  if (got < 0) refuse_data();
  out.resize(had + static_cast<std::size_t>(got));
  ended_ = got == 0;
  return static_cast<std::size_t>(got);
}

bool Unpacker::is_packed() const {
  return gzip_ || archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE;
}

void Unpacker::refuse_data() const {
  if (read_error_ != 0) refuse("cannot read it: ", std::strerror(read_error_));
  refuse("its packed data is damaged or cut short");
}

}  // namespace discern::cli
