export const UID: number = process.getuid?.() ?? 0;
export const IS_ROOT: boolean = UID === 0;
