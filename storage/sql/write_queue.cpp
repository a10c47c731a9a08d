#include "storage/sql/write_queue.hpp"

#include <exception>
#include <utility>

namespace tutti::sql {

struct WriteQueue::Write {
  const Database::Work& work;
  std::exception_ptr failure;
  bool done = false;
};

void WriteQueue::run(const Database::Work& work) {
  Write write{work};
  std::unique_lock lock{mutex_};
  queue_.push_back(&write);
  turn_.wait(lock, [&] { return write.done || !committing_; });
  if (!write.done) {
    const std::vector<Write*> group = std::exchange(queue_, {});
    committing_ = true;
    lock.unlock();
    commit(group);
    lock.lock();
    committing_ = false;
    for (Write* member : group) member->done = true;
    turn_.notify_all();
  }
  if (write.failure) std::rethrow_exception(write.failure);
}

void WriteQueue::commit(const std::vector<Write*>& group) noexcept {
  try {
    Transaction& transaction = writer_.begin();
    if (group.size() == 1) {
      group.front()->work(transaction);
    } else {
      for (Write* write : group) run_apart(transaction, *write);
    }
    writer_.commit();
  } catch (...) {
    writer_.roll_back();
    for (Write* write : group) write->failure = std::current_exception();
  }
}

/// One member's refusal must not undo the others.
void WriteQueue::run_apart(Transaction& transaction, Write& write) {
  transaction.execute("SAVEPOINT member");
  try {
    write.work(transaction);
  } catch (...) {
    if (!writer_.in_transaction()) throw;
    write.failure = std::current_exception();
    transaction.execute("ROLLBACK TO member");
  }
  transaction.execute("RELEASE member");
}

}  // namespace tutti::sql
