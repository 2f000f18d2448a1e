declare module "virtual:course" {
  const steps: import("./steps.ts").Step[];
  export default steps;
}

declare module "virtual:effects" {
  export interface Folder {
    name: string;
    summary: string;
    load(): Promise<{ default: [string, string][] }>;
  }
  export const effects: Folder[];
  export const blank: Folder[];
}
