#include "checkpoint/checkpointer.hpp"
#include "parallel/failure.hpp"

namespace larmor {

Offset Checkpointer::save(const Position& position) {
  Sidecar sidecar = describe(position);
  const RestartHeader header = RestartHeader::standard(sidecar.grid);
  try {
    on_root(ranks_, [&] { store_.begin(); });
    {
      const SharedFile state(store_.staged.restart, SharedFile::Access::write);
      const SharedFile history(store_.staged.sidecar, SharedFile::Access::write);
      // Together, or a rank that finds the disk full would remove files that others have yet to
      // open.
      Checksum share = 0;
      on_each(ranks_, [&] { share = io_.write_state(state, header); });
      sidecar.state_checksum = ranks_.wrapping_sum(share);
      sidecar.history_checksum = ranks_.wrapping_sum(io_.write_history(history, sidecar));
      if (ranks_.is_root()) {
        state.write(0, encode(header));
        history.write(0, encode(sidecar));
      }
      on_each(ranks_, [&] {
        state.flush();
        history.flush();
      });
    }
    const Tag tag{position.rows, position.time(), sidecar.substep, sidecar.state_checksum};
    on_root(ranks_, [&] { store_.commit(encode(tag, model_.parameters.output.double_precision)); });
  } catch (...) {
    store_.abandon();
    throw;
  }
  saved_step_ = position.step;
  return header.file_size() + sidecar.file_size();
}

}  // namespace larmor
