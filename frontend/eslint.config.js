import js from '@eslint/js'
import reactHooks from 'eslint-plugin-react-hooks'
import { defineConfig } from 'eslint/config'
import typescript from 'typescript-eslint'

const forbidImports = (group, message) => ({ 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] })

export default defineConfig(
  { ignores: ['dist', 'wailsjs', 'test-results', 'screenshots'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  {
    files: ['src/**'],
    extends: [reactHooks.configs.flat.recommended],
    rules: {
      // This one only reports what the React Compiler would skip, and the build does not use it.
      'react-hooks/incompatible-library': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"], MemberExpression[property.name="innerHTML"]',
          message: "A conversation's text is untrusted: draw it as text.",
        },
        {
          selector: 'JSXOpeningElement[name.name=/^(select|datalist)$/]',
          message: "The system draws this one's list in its own theme: use shared/controls/DropDown.",
        },
      ],
    },
  },
  { files: ['src/shared/**'], rules: forbidImports(['**/app/*', '**/panels/**'], 'Shared parts know no panel.') },
  { files: ['src/panels/**'], rules: forbidImports(['**/app/*', '**/wailsjs/**'], 'Panels use shared parts only.') },
)
