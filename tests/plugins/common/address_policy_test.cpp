#include "plugins/common/address_policy.hpp"

#include "tests/support/catch.hpp"

using namespace tutti;

// These only judge text: nothing connects to the addresses.

TEST_CASE("addresses that are not public are refused, however they are wrapped") {
  const std::string address =
      GENERATE("127.0.0.1", "127.255.255.254", "0.0.0.0", "10.1.2.3", "172.16.0.1",
               "172.31.255.255", "192.168.1.1", "169.254.0.1", "100.64.0.1", "224.0.0.1",
               "255.255.255.255", "::1", "::", "fe80::1", "fe80::1%eth0", "fd12::1", "fec0::1",
               "ff02::1", "::ffff:127.0.0.1", "::127.0.0.1", "::ffff:a00:1", "64:ff9b::10.0.0.1",
               "2002:7f00:1::", "2001::1", "", "localhost", "127.1");
  CAPTURE(address);
  CHECK_FALSE(AddressPolicy{}.allows(address));
}

TEST_CASE("public addresses are allowed, up to the edge of a private network") {
  const std::string address =
      GENERATE("203.0.113.7", "9.255.255.255", "11.0.0.0", "172.15.255.255", "172.32.0.0",
               "100.128.0.0", "2001:db8::1", "::ffff:203.0.113.7", "64:ff9b::203.0.113.7");
  CAPTURE(address);
  CHECK(AddressPolicy{}.allows(address));
}

TEST_CASE("settings open the networks they name, and no others") {
  const AddressPolicy policy{{"127.0.0.1", "10.16.0.0/12", "fd00::/8"}};
  CHECK(policy.allows("127.0.0.1"));
  CHECK(policy.allows("10.31.255.255"));
  CHECK(policy.allows("fd12::1"));
  CHECK_FALSE(policy.allows("127.0.0.2"));
  CHECK_FALSE(policy.allows("10.32.0.0"));
  CHECK_FALSE(policy.allows("fc00::1"));

  const std::vector<std::string> everything{"::/0"};
  CHECK(AddressPolicy{everything}.allows("192.168.0.1"));
}

TEST_CASE("a network that cannot be read is named") {
  const std::string text =
      GENERATE("intranet", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/8x", "::/129");
  CHECK_THROWS_WITH(AddressPolicy{{text}}, mentions("'" + text + "' is not an IP address"));
}
