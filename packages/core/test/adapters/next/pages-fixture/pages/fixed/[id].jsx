import { unstable_cache } from 'next/cache'
import { readName } from '../../catalog.js'

const reported = unstable_cache(readName, ['name'])

export const getStaticPaths = () => ({ paths: ['/fixed/1', '/sv/fixed/1', '/fixed/2'], fallback: false })
export const getStaticProps = async ({ params: { id }, locale }) => ({
  props: { id, locale, name: await reported(id) },
})
export default ({ name }) => <h1>{name}</h1>
