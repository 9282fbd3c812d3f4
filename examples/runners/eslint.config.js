import javascript from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  javascript.configs.recommended,
  typescript.configs.strict,
);
