import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { preProcessFile } from 'typescript';
import { ROOT } from '@inquest/testing';

const within = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const PROJECTS = ['gateway', 'infra', 'web-admin', ...within('services'), ...within('libs')];

/** Pairs of a source file and another that it imports, even if only for a type. */
function importsIn(folder) {
  const fileAt = (path) => ['.ts', '.tsx', '/index.ts'].map((ending) => path + ending).find(existsSync) ?? path;
  return readdirSync(folder, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|generated/.test(file))
    .map((file) => join(folder, file))
    .flatMap((path) =>
      preProcessFile(readFileSync(path, 'utf8'))
        .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
        .map(({ fileName }) => [path, fileAt(join(dirname(path), fileName))].map((file) => relative(folder, file))),
    );
}

/** An import of something that imports nothing, or by something that nothing imports, is in no circle. */
function circlesIn(all) {
  let imports = all;
  for (let before = Infinity; imports.length < before;) {
    before = imports.length;
    const [importers, imported] = [0, 1].map((side) => new Set(imports.map((pair) => pair[side])));
    imports = imports.filter(([from, to]) => importers.has(to) && imported.has(from));
  }
  return [...new Set(imports.map((pair) => pair.join(' → ')))];
}

// The contracts have one folder for each service, and services exchange each other's records.
it.each(PROJECTS.filter((name) => name !== 'libs/contracts'))(
  'has no folders that import each other in a circle, in %s',
  (project) => {
    const betweenFolders = importsIn(join(ROOT, project, 'src'))
      .map((pair) => pair.map((file) => dirname(file).split(sep)[0]))
      .filter(([from, to]) => from !== to && from !== '.' && to !== '.');
    expect(circlesIn(betweenFolders)).toEqual([]);
  },
);

it.each([...PROJECTS.map((project) => `${project}/src`), 'bench'])(
  'has no files that import each other in a circle, in %s',
  (folder) => {
    expect(circlesIn(importsIn(join(ROOT, folder)))).toEqual([]);
  },
);
