"""Blueprints in archives, as other tools write them and as a hostile sender might."""

import gzip
import io
import stat
import struct
import tarfile
import unicodedata
import zipfile

import pytest

FILES = {
    "blueprint.yaml": """
        tosca_definitions_version: cloudify_dsl_1_3
        imports: [cloudify/types/types.yaml, mes types/café.yaml]
        """,
    "mes types/café.yaml": "node_templates: {shop: {type: cloudify.nodes.Root}}",
}
LITTER = {".DS_Store": "", "._shop": "", "__MACOSX/shop/._blueprint.yaml": "\0"}
KINDS = ["zip", "tar", "tar.gz", "tar.bz2"]


def entry(name, kind, target="", size=0):
    header = tarfile.TarInfo(name)
    header.type, header.linkname, header.size = kind, target, size
    return header


def link(name, target):
    return entry(name, tarfile.SYMTYPE, target)


def archive(kind, files, *headers):
    """`headers` are further entries of a tar, after the files."""
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as output:
            for name, text in files.items():
                output.writestr(name, text)
    else:
        with tarfile.open(fileobj=buffer, mode="w:" + kind[4:]) as output:
            for name, text in files.items():
                data = text.encode()
                output.addfile(entry(name, tarfile.REGTYPE, size=len(data)), io.BytesIO(data))
            for header in headers:
                output.addfile(header)
    return buffer.getvalue()


def under(top, files=FILES):
    return {top + name: text for name, text in files.items()}


@pytest.fixture
def plan(tutti):
    def run(data, status=0):
        (tutti.folder / "upload").write_bytes(data)
        return tutti("plan", "upload", "--json", status=status, env={"LC_ALL": "C"})

    return run


@pytest.fixture
def nodes(plan):
    return lambda data: list(plan(data).json()["nodes"])


@pytest.fixture
def refusal(plan):
    return lambda data: plan(data, status=1).stderr


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("top", ["", "./", "shop/", "./ma boutique à moi/"])
def test_every_format_and_layout_gives_the_same_nodes(nodes, kind, top):
    assert nodes(archive(kind, under(top) | LITTER)) == ["shop"]


@pytest.mark.parametrize(
    "saved",
    [unicodedata.normalize("NFD", "café").encode(), "café".encode("cp437"), "café".encode()],
    ids=["macOS", "Windows", "Linux"],
)
def test_a_zip_need_not_say_how_its_names_are_encoded(nodes, saved):
    stand_in = "X" * len(saved)
    files = {name.replace("café", stand_in): text for name, text in FILES.items()}
    assert nodes(archive("zip", files).replace(stand_in.encode(), saved)) == ["shop"]


def test_a_zip_may_separate_folders_with_backslashes(nodes):
    files = {name.replace("/", "\\"): text for name, text in under("shop/").items()}
    assert nodes(archive("zip", files)) == ["shop"]


def test_links_within_the_blueprint_work(nodes):
    files = {"top/main": FILES["blueprint.yaml"], "top/lib/café.yaml": FILES["mes types/café.yaml"]}
    hard = entry("top/blueprint.yaml", tarfile.LNKTYPE, "top/main")
    assert nodes(archive("tar", files, hard, link("top/mes types", "../top/lib"))) == ["shop"]


@pytest.mark.parametrize("kind", ["zip", "tar"])
@pytest.mark.parametrize("name", ["../escaped", "shop/../../escaped", "{}/escaped"])
def test_an_entry_outside_is_refused(refusal, tmp_path, kind, name):
    name = name.format(tmp_path)
    assert f"'{name}' lies outside" in refusal(archive(kind, FILES | {name: "x"}))
    assert not (tmp_path / "escaped").exists()


@pytest.mark.parametrize(
    "headers, message",
    [
        ([link("top/a", "/")], "'top/a' is a link to a place outside"),
        ([link("top/a", "..")], "'top/a' is a link to a place outside"),
        ([link("top/a", "../other")], "'top/a' is a link to a place outside"),
        ([link("top/a", "."), link("top/a/b", "..")], "'top/a' is more than one of"),
        ([link("top/a", "."), entry("top/a/b", tarfile.REGTYPE)], "'top/a' is more than one of"),
        ([entry("top/a", tarfile.LNKTYPE, "../other")], "'top/a' is a hard link to no earlier"),
        ([entry("top/a", tarfile.FIFOTYPE)], "'top/a' is not a file, a folder or a link"),
        ([entry("top/" + "n" * 256, tarfile.REGTYPE)], "limit of 255 bytes"),
        ([entry("top/" + "n/" * 600, tarfile.DIRTYPE)], "limit of 1024 bytes"),
        ([entry("top/a", tarfile.REGTYPE, size=2**30 + 1)], "limit of 1024 MiB"),
    ],
)
def test_a_hostile_entry_is_named(refusal, headers, message):
    assert message in refusal(archive("tar.gz", under("top/"), *headers))


def test_a_link_in_a_zip_is_held_to_the_same_rule(refusal):
    header = zipfile.ZipInfo("out")
    header.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "'out' is a link to a place outside" in refusal(archive("zip", FILES | {header: ".."}))


def test_folders_that_entries_only_imply_count_toward_the_limit(refusal):
    deep = [entry(f"{number}/" + "d/" * 100, tarfile.DIRTYPE) for number in range(1000)]
    assert "limit of 100000 files and folders" in refusal(archive("tar.gz", FILES, *deep))


def test_a_zip_cannot_understate_its_size(refusal):
    size = 1_000_000
    data = archive("zip", FILES | {"big": "0" * size})
    data = data.replace(struct.pack("<I", size), struct.pack("<I", 10))
    assert "'big' is larger than its header says" in refusal(data)


@pytest.mark.parametrize("kind", KINDS)
def test_an_archive_that_was_cut_short_says_so(refusal, kind):
    whole = archive(kind, FILES | {"numbers": str(list(range(9000)))})
    assert f"the {kind} archive is damaged or incomplete" in refusal(whole[: len(whole) // 2])


def test_only_one_compressed_layer_is_opened(refusal):
    assert "damaged or incomplete" in refusal(gzip.compress(archive("tar.gz", FILES)))


def test_an_archive_without_a_blueprint_says_what_it_holds(refusal):
    assert "the archive is empty" in refusal(archive("zip", LITTER))
    assert "has a.yaml, b.yml" in refusal(archive("zip", {"a.yaml": "", "b.yml": ""}))
