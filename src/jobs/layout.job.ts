export { layOut as default } from "../tasks/layout/layout.ts";
