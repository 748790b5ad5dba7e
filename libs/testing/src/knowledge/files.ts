import { strToU8, zipSync } from 'fflate';

/** A one-page PDF. Each line is its size, its text and, for code, the font F2. A landscape page is often drawn sideways. */
export function pdfOf(lines: [size: number, text: string, font?: string][], sideways = false): Buffer {
  const stream = lines
    .map(([size, text, font = 'F1'], at) => {
      const place = sideways ? `0 1 -1 0 ${50 + at * 40} 50` : `1 0 0 1 50 ${750 - at * 40}`;
      return `BT /${font} ${size} Tf ${place} Tm (${text}) Tj ET`;
    })
    .join('\n');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R /F2 6 0 R >> >> >>',
    `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    '<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>',
  ];
  let pdf = '%PDF-1.4\n';
  let table = '';
  objects.forEach((object, at) => {
    table += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${at + 1} 0 obj\n${object}\nendobj\n`;
  });
  return Buffer.from(
    `${pdf}xref\n0 7\n0000000000 65535 f \n${table}trailer\n<< /Size 7 /Root 1 0 R >>\nstartxref\n${pdf.length}\n%%EOF`,
  );
}

export function docxOf(paragraphs: [style: string, text: string][]): Buffer {
  const body = paragraphs
    .map(([style, text]) => `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`)
    .join('');
  const styles = paragraphs
    .map(([style]) => `<w:style w:type="paragraph" w:styleId="${style}"><w:name w:val="${style}"/></w:style>`)
    .join('');
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  return Buffer.from(
    zipSync({
      'word/document.xml': strToU8(`<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`),
      'word/styles.xml': strToU8(`<w:styles xmlns:w="${namespace}">${styles}</w:styles>`),
    }),
  );
}

export const zipOf = (files: Record<string, string | Buffer>, level: 0 | 1 = 1): Buffer =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])), {
      level,
    }),
  );
