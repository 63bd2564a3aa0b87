import { gather, type Sentences } from './languages'

export const chinese = gather(
  import.meta.glob<Sentences>('../../locales/zh-CN/*.json', { eager: true, import: 'default' }),
  import.meta.glob<Sentences>('../../../../backend/internal/wording/locales/zh-CN/*.json', {
    eager: true,
    import: 'default',
  }),
)
