// A PDF's bytes in Base64, from its own blob: or data: frame or from Chrome's viewer.
// Gives "" for not yet, "large" for over the limit, and null for never.
async function pdfBytes(limit) {
  let blob;
  if (location.protocol === "chrome-extension:") {
    const viewer = document.querySelector("pdf-viewer");
    if (viewer?.loadState_ === "failed") return null;
    if (viewer?.loadState_ !== "success") return "";
    // Its plainer `save` would request the URL again.
    const block = (at, size) => viewer.pluginController_.getSaveDataBlock("ORIGINAL", at, size);
    try {
      const { dataToSave: first, totalFileSize: total } = await block(0, 0);
      if (total > limit) return "large";
      const parts = [first];
      for (let at = first.byteLength; at && at < total; at += first.byteLength) {
        parts.push((await block(at, Math.min(first.byteLength, total - at))).dataToSave);
      }
      blob = new Blob(parts);
    } catch {
      return null;
    }
  } else if (["blob:", "data:"].includes(location.protocol)) {
    blob = await (await fetch(location.href)).blob();
  } else {
    return "";
  }
  if (blob.size > limit) return "large";
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(blob);
  });
  return reader.result.slice(reader.result.indexOf(",") + 1) || null;
}
