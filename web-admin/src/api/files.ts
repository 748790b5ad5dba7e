import type { UploadedFile } from '@inquest/contracts';

function readFile(file: File): Promise<UploadedFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(reader.error);
    reader.onload = () => {
      const url = reader.result as string;
      resolve({ name: file.name, contentType: file.type, base64: url.slice(url.lastIndexOf(',') + 1) });
    };
    reader.readAsDataURL(file);
  });
}

/** Chosen files, as an operation's `files`. */
export const readFiles = (files: File[]): Promise<UploadedFile[]> => Promise.all(files.map(readFile));

export function saveFile(name: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
