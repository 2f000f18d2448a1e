// The course, as `build/course.ts` makes it. Its HTML is the manual's own.

export interface Step {
  id: string;
  chapter: string;
  title: string;
  text: string;
  /** A built-in effect, unless it has files. */
  scene: string;
  /** Each in base64. */
  files: [string, string][];
  exercise: Exercise | null;
}

export interface Exercise {
  file: string;
  set: [string, string][];
  /** Other values, at which it must match too. */
  also: [string, string][];
  time: number;
  /** The lines that stand in the file in place of the answer's. */
  start: string;
  answer: string;
  task: string;
  hint: string;
  solution: string;
  after: string;
}
