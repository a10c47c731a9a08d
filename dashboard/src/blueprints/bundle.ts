import { gunzipSync, unzipSync, zipSync } from "fflate";
import { parseTar } from "nanotar";

/** What the user picked, ready to send. */
export interface Bundle {
  name: string;
  archive: Blob;
  /** The YAML files by path, less a common top folder; none if the archive cannot be read here. */
  sources: Map<string, string>;
}

type Files = [path: string, bytes: Uint8Array][];

const YAML = /\.ya?ml$/i;
const ARCHIVE = /\.(zip|csar|tar|tgz|tar\.gz|tar\.bz2)$/i;
const LARGEST_READ_HERE = 32 << 20;

function unpack(bytes: Uint8Array): Files {
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) {
    return Object.entries(unzipSync(bytes, { filter: ({ name }) => YAML.test(name) }));
  }
  const tar = bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes;
  return parseTar(tar).flatMap(({ name, data }): Files =>
    data ? [[name.replace(/^\.\//, ""), data]] : [],
  );
}

function sourcesOf(files: Files): Map<string, string> {
  const yaml = files.filter(([path]) => YAML.test(path) && !path.startsWith("__MACOSX/"));
  const top = /^[^/]*\//.exec(yaml[0]?.[0] ?? "")?.[0] ?? "";
  const skipped = yaml.every(([path]) => path.startsWith(top)) ? top.length : 0;
  return new Map(
    yaml.map(([path, bytes]) => [path.slice(skipped), new TextDecoder().decode(bytes)]),
  );
}

async function bytesOf(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

async function fromArchive(archive: File): Promise<Bundle> {
  let files: Files = [];
  try {
    if (archive.size <= LARGEST_READ_HERE) files = unpack(await bytesOf(archive));
  } catch {
    // The manager reads more formats, and says what is wrong with a damaged archive.
  }
  return { name: archive.name.replace(ARCHIVE, ""), archive, sources: sourcesOf(files) };
}

/** From an archive, a folder's files or loose ones. */
export async function bundleOf(picked: File[]): Promise<Bundle | undefined> {
  const [first] = picked;
  if (!first) return undefined;
  if (picked.length === 1 && ARCHIVE.test(first.name)) return fromArchive(first);
  const files: Files = await Promise.all(
    picked
      .filter((file) => !file.webkitRelativePath.includes("/.git/"))
      .map(async (file) => [
        file.webkitRelativePath || `blueprint/${file.name}`,
        await bytesOf(file),
      ]),
  );
  return {
    name: first.webkitRelativePath.split("/")[0] || first.name.replace(YAML, ""),
    archive: new Blob([zipSync(Object.fromEntries(files))]),
    sources: sourcesOf(files),
  };
}
