#pragma once

#include <string>
#include <vector>

#include "storage/cipher.hpp"
#include "storage/schedules.hpp"
#include "storage/sql/database.hpp"

// The steps on groups and schedules that the creation of a deployment shares.

namespace tutti {

void insert_schedule(sql::Transaction& db, const Cipher& cipher, Key deployment,
                     const ScheduleRecord& schedule);

/// The tenant's group of that id, which is made if there is none.
Key ensure_group(sql::Transaction& db, const Cipher& cipher, const std::string& id,
                 const Ownership& ownership);

/// Each new member gets the group's labels.
void join_group(sql::Transaction& db, Key group, const std::vector<Key>& deployments);

}  // namespace tutti
