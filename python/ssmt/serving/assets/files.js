// Files from and to the user's disk.

export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

// `kind` is "file" or "tmx". The name gets the target language, so the original is never overwritten.
export async function download(work, kind) {
  const [, stem, extension = ""] = work.file.name.match(/^(.+?)(\.[^.]*)?$/s);
  const link = document.createElement("a");
  link.download = `${stem}.${work.file.target}${kind === "tmx" ? ".tmx" : extension.replace(/^\.pot$/i, ".po")}`;
  link.href = URL.createObjectURL(await work.export(kind));
  link.click();
  // The browser reads the data some time after the click.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
