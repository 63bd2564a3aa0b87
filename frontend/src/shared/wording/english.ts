import { gather, type Sentences } from './languages'

export const english = gather(
  import.meta.glob<Sentences>('../../locales/en/*.json', { eager: true, import: 'default' }),
  import.meta.glob<Sentences>('../../../../backend/internal/wording/locales/en/*.json', {
    eager: true,
    import: 'default',
  }),
)
